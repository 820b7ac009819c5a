site_name: Moondog
site_description: Reinforcement-learning environments for the board games Shackleton Base and Space Dogsbody
use_directory_urls: false # so that the built pages open from a folder, with no server
exclude_docs: |
  *.py
  __pycache__/
hooks:
  - docs/repository_links.py
watch: [envs, agents]

theme:
  name: material
  font: false # web fonts would need the network
  features: [content.code.copy, navigation.footer, navigation.sections]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - tables
  - toc:
      permalink: true
      toc_depth: 3

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [envs, agents]
          options:
            docstring_style: google
            docstring_section_style: list
            docstring_options:
              returns_multiple_items: false
              returns_named_value: false
            filters: ["!^_", "^__(call|getitem|setitem)__$"]
            inherited_members: true
            line_length: 100
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

nav:
  - Overview: index.md
  - Start here:
      - first-steps.md
      - training.md
      - networks.md
      - benchmark.md
      - your-own-game.md
      - card-games.md
      - your-own-agent.md
  - The games:
      - space-dogsbody.md
      - shackleton-base.md
      - content-packs.md
  - Guides:
      - api.md
      - positions.md
      - agents.md
      - matches.md
      - commands.md
      - integrations.md
      - language-models.md
      - table.md
      - watching.md
  - Measurements:
      - baselines.md
      - performance.md
  - API reference:
      - reference/index.md
      - moondog: reference/moondog.md
      - moondog.agents: reference/agents.md
      - moondog_agents: reference/moondog-agents.md
      - reference/search.md
      - reference/kit.md
      - reference/adapters.md
      - reference/utilities.md
      - reference/games.md
  - Appendices:
      - appendices/space-dogsbody-components.md
      - appendices/shackleton-base-components.md
      - version-0.md
  - The project:
      - contributing.md
      - Changelog: repository/CHANGELOG.md
