"""What the rules report."""

from moondog.kit import Events


class Event(Events):
    STARTING_UPGRADE = "{seat} starts with the upgrade {upgrade}"
    STARTING_CASH = "{seat} starts with ${amount}"
    TURN = "{seat} begins their turn of round {round}"
    ROLL = "{seat} rolls a {number}"

    RAIDER_MOVES = "A Raider moves from {start} to {space}"
    RAIDER_ARRIVES = "A Raider arrives at {space}"
    RAIDER_ESCAPED = "{seat} escapes the Raiders"
    RAIDER_SCOWLS = "The Raiders find nothing to take from {seat}"
    RAIDER_DESTROYED = "{seat} destroys a Raider for ${amount}"
    LAIR_DESTROYED = "{seat} destroys the Lair for ${amount}"
    LAIR_HOLDS = "The Lair withstands {seat}"

    ARRIVES = "{seat} arrives at {space}, {tile}"
    EXPLORES = "{seat} turns {space} face up: {tile}"
    RESOURCE_DRAWN = "A tile of {resource} is drawn onto {tile}"
    CARD_DRAWN = "The mission {card} is dealt to {tile}"
    CARD_DISCARDED = "The mission {card} is discarded"
    DECK_RESHUFFLED = "The discarded missions are shuffled into a new deck"

    PAYS_CASH = "{seat} pays ${amount}"
    PAYS_RESOURCE = "{seat} pays a tile of {resource}"
    LOOTS_CASH = "{seat} loots ${amount}"
    SELLS = "{seat} sells {resource} for ${amount}"
    BUYS = "{seat} buys {resource} for ${amount}"
    STEALS_CASH = "{seat} steals ${amount} from Player {victim}"
    STEALS_RESOURCE = "{seat} steals {resource} from Player {victim}"
    INSTALLS = "{seat} installs the upgrade {upgrade}"
    SACRIFICES = "{seat} sacrifices the upgrade {upgrade}"
    ADVERTISING_DEAL = "{seat} gets ${amount} for the Advertising Deal"
    COLLECTS = "{seat} collects the mission {card}"
    FULFILS = "{seat} fulfils {card} for ${amount}"
    FEE_FALLS = "The fee of {seat} for {card} falls to ${amount}"
    REPUTATION = "{seat} reaches {number} on the {track} track"
    REPUTATION_REWARD = "{seat} gets ${amount} for reaching {number} on the {track} track"

    ADVERTISING_INCOME = "{seat} gets ${amount} from advertising"
    TOURIST_INCOME = "{seat} gets ${amount} from {card}"
    DEPOSITS = "{seat} makes a deposit"
    BALANCE = "{seat} banks ${amount} and now has ${balance} there", True
    REVEALS = "{seat} reveals ${balance} in the bank"
    FINAL_TOTAL = "{seat} ends with ${amount}"
    TRUNCATED = "The game is cut off as a tie after round {round}"

    # From version 1 on, for DEPOSITS, BALANCE and TRUNCATED.
    BANKS = "{seat} banks ${amount} and now has ${balance} there"
    CUT_OFF = "The game is cut off after round {round}, and the richest player wins"
