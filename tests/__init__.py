"""A regular package, so that one named `tests` in site-packages (Pgx installs one) cannot shadow it."""
