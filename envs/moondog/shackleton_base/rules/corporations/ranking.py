"""Prizes by rank, which three corporations award."""

from moondog.kit import MAX_PLAYERS, Array, Record, UInt8, UInt16, rule, sized


class Counts(Record):
    of: Array[UInt16] = sized(MAX_PLAYERS)  # each seat; 0 for an empty one


@rule
def prize(prizes: Array[UInt8], counts: Array[UInt16], seat: int) -> int:
    """Tied players share the prizes of their places, rounded down. A count of 0 wins nothing."""
    if counts[seat] == 0:
        return 0
    ahead = tied = total = 0
    for count in counts:
        ahead += count > counts[seat]
        tied += count == counts[seat]
    for place in range(ahead, ahead + tied):
        total += prizes[place]
    return total // tied
