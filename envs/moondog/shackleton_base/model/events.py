"""What the rules report. Nothing that happens in this game is private."""

from moondog.kit import Events


class Event(Events):
    CORPORATION = "{corporation} is in play"
    ROUND = "Round {round} begins"
    SHUTTLE_REVEALED = "Shuttle {number} is revealed"
    SHUTTLE_TAKEN = "{seat} takes Shuttle {number}"
    TURN = "{seat} begins turn {number} of the round"
    MAINTENANCE = "The Maintenance of round {round} begins"

    GAINS = "{seat} gains {amount} {good} from {_cause}"
    PAYS = "{seat} pays {amount} {good}"
    LOSES = "{seat} loses {amount} {good} to {_cause}"
    FEE = "{seat} pays Player {owner} a fee of {amount} Credits for sector {sector}"
    BANK_FEE = "{seat} pays the bank a fee of {amount} Credits for sector {sector}"

    BUILDS = "{seat} builds a {structure} in sector {sector}"
    NEUTRAL_DOME = "A neutral Dome is placed in sector {sector}"
    PANEL = "{seat} builds a Solar Panel"
    TOKEN_PLACED = "A token for {good} is placed on corner {corner}"
    PROJECT_REVEALED = "The project {project} is revealed"
    FUNDS = "{seat} funds {project}"
    CLAIMS = "{seat} claims goal {level} of {corporation}"

    RETRIEVES = "{seat} retrieves the {astronaut} from slot {slot}"
    NEUTRAL_RETRIEVES = "The neutral colour wins the {astronaut} in slot {slot}, who returns to the supply"
    UNCLAIMED = "The {astronaut} in slot {slot} goes to the Gateway"
    EXCESS = "{seat} has no room for {amount} {astronaut}, and sends them to the Gateway"
    INCOME = "{seat} collects income"
    UPKEEP = "{seat} owes {amount} Credits of upkeep"

    ROCKET_LEAVES = "The rocket leaves with {amount} holds filled"
    CONTRACT_REVEALED = "The contract {contract} is revealed"
    GREENHOUSE = "{seat} builds a greenhouse in sector {sector}"
    ASTEROID = "An asteroid card adds {amount} strength and threatens the row of slot {slot}"
    ASTEROID_STOPPED = "The asteroid is stopped: {steps} steps against a strength of {strength}"
    ASTEROID_STRIKES = "The asteroid strikes: {steps} steps against a strength of {strength}"
    DEVELOPS = "{seat} develops {technology}"
    MODULE = "{seat} moves their {kind} from sector {sector} to the ship"

    FINAL_SCORING = "The final scoring begins"
    FINAL_SCORE = "{seat} ends with {amount} VP"
