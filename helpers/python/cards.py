"""A card game to balance: hire fighters, and wear a dragon down before it flies off.

    levelwright connect -o cards.ron -- python3 cards.py

Each turn the player gains gold, fills their hand and hires fighters from it. Every fighter strikes the dragon,
which then claws them all. On some turns it breathes fire instead, and the player can see that coming.

The duelist is far too strong for its cost on purpose, so that Levelwright has something to find.
"""

import random

import levelwright

FIRE_CHANCE = 0.25
FIRE_FACTOR = 3

DESCRIPTION = {
    "name": "cards",
    "version": "1",
    "params": [
        {"key": "dragon_health", "label": "Dragon's health", "type": "int", "min": 500, "max": 10000,
         "default": 2080, "unit": "HP", "help": "The damage that wins the game."},
        {"key": "dragon_attack", "label": "Dragon's attack", "type": "int", "min": 5, "max": 60,
         "default": 16, "unit": "HP", "help": "The mean damage of its claws to each fighter. Fire does triple."},
        {"key": "income", "label": "Income", "type": "int", "min": 20, "max": 150,
         "default": 60, "unit": "gold", "help": "The mean gold that a turn brings. Unspent gold is kept."},
        {"key": "hand_size", "label": "Hand size", "type": "int", "min": 2, "max": 10,
         "default": 5, "unit": "cards", "help": "The hand is filled to this size each turn."},
        {"key": "turns", "label": "Turns", "type": "int", "min": 6, "max": 30,
         "default": 14, "unit": "turns", "help": "How long the dragon stays."},
    ],
    "tables": [
        {
            "key": "cards",
            "label": "Cards",
            "help": "The deck. Each row is drawn equally often.",
            "strength": "damage",
            "levers": ["cost", "attack"],
            "columns": [
                {"key": "cost", "label": "Cost", "type": "int", "min": 15, "max": 200, "unit": "gold",
                 "help": "The gold that hires it."},
                {"key": "attack", "label": "Attack", "type": "int", "min": 5, "max": 200, "unit": "HP",
                 "help": "The damage that it deals each turn."},
                {"key": "health", "label": "Health", "type": "int", "min": 5, "max": 300, "unit": "HP",
                 "help": "The damage that kills it."},
            ],
            "rows": [
                {"name": "squire", "cost": 30, "attack": 28, "health": 40},
                {"name": "archer", "cost": 40, "attack": 52, "health": 22},
                {"name": "duelist", "cost": 45, "attack": 66, "health": 48},
                {"name": "guard", "cost": 50, "attack": 28, "health": 95},
                {"name": "mage", "cost": 70, "attack": 80, "health": 30},
                {"name": "knight", "cost": 85, "attack": 56, "health": 80},
            ],
        }
    ],
    "players": ["greedy", "careful"],
    "results": [
        {"key": "won", "label": "Won", "help": "Whether the damage reached the dragon's health."},
        {"key": "damage", "label": "Damage dealt", "unit": "HP",
         "help": "Every turn is played, even after a win, so a stronger deck always shows here."},
        {"key": "hired", "label": "Fighters hired", "unit": "fighters", "help": "The cards that were played."},
        {"key": "lost", "label": "Fighters lost", "unit": "fighters", "help": "The fighters that the dragon killed."},
    ],
}


def greedy(affordable, fire_is_coming, is_last_turn):
    """Hires the most expensive card, whatever the dragon is about to do."""
    return max(affordable, key=lambda card: card["cost"])


def careful(affordable, fire_is_coming, is_last_turn):
    """Hires the best card for its cost, and saves its gold while fire is coming."""
    if fire_is_coming and not is_last_turn:
        return None
    return max(affordable, key=lambda card: card["attack"] * card["health"] / card["cost"])


PLAYERS = {"greedy": greedy, "careful": careful}


def play(request):
    params, deck, choose = request["params"], request["tables"]["cards"], PLAYERS[request["player"]]
    # The dragon and the gold have their own stream, so that two decks meet the same luck and compare fairly.
    luck = random.Random(f"luck {request['seed']} {request['run']}")
    draws = random.Random(f"draws {request['seed']} {request['run']}")
    hand, fighters = [], []
    gold = damage = hired = 0

    for turn in range(1, params["turns"] + 1):
        gold += round(params["income"] * luck.uniform(0.7, 1.3))
        fire_is_coming = luck.random() < FIRE_CHANCE
        if deck:
            hand += draws.choices(deck, k=params["hand_size"] - len(hand))

        while affordable := [card for card in hand if card["cost"] <= gold]:
            card = choose(affordable, fire_is_coming, turn == params["turns"])
            if card is None:
                break
            hand.remove(card)
            fighters.append(dict(card))
            gold -= card["cost"]
            hired += 1

        blow = params["dragon_attack"] * luck.uniform(0.4, 1.6) * (FIRE_FACTOR if fire_is_coming else 1)
        for fighter in fighters:
            damage += fighter["attack"]
            fighter["health"] -= blow
        fighters = [fighter for fighter in fighters if fighter["health"] > 0]

    won = damage >= params["dragon_health"]
    return {"results": {"won": won, "damage": damage, "hired": hired, "lost": hired - len(fighters)}}


if __name__ == "__main__":
    levelwright.serve(DESCRIPTION, play=play)
