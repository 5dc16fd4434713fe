"""A small generator and game that speaks the protocol by hand, and misbehaves on request.

A file `setup.json` in its folder may hold `fault`, `every` (the fault strikes the seeds that this divides), `seconds`
(how long a request takes), `broken` (a pick whose plays fail), `toll` (taken from what is dug) and `describe` (fields that
replace the description's). It notes its process ids in `pids`, and each request in `requests`.
"""

import json
import os
import random
import subprocess
import sys
import threading
import time

SETUP = json.load(open("setup.json")) if os.path.exists("setup.json") else {}
DESCRIPTION = {
    "protocol": 1,
    "name": "mines",
    "version": "1",
    "params": [
        {"key": "length", "type": "int", "min": 4, "max": 60, "default": [10, 30], "help": "The tiles in the shaft."},
        {"key": "rubble", "type": "float", "min": 0, "max": 0.9, "default": [0.1, 0.5], "help": "The share of rock."},
        {"key": "depth", "type": "int", "min": -9, "max": 0, "default": -3, "constant": True, "help": "How far down."},
        {"key": "style", "type": "choice", "options": ["coal", "salt"], "help": "What is mined."},
        {"key": "lit", "type": "bool", "help": "Whether there are lamps."},
    ],
    "tables": [
        {
            "key": "picks",
            "strength": "dug",
            "columns": [{"key": "power", "type": "int", "min": 1, "max": 900}],
            "rows": [
                {"name": "bone", "power": 100, "art": "bone.png"},
                {"name": "iron", "power": 104},
                {"name": "steel", "power": 98},
                {"name": "copper", "power": 102},
                {"name": "drill", "power": 230},
            ],
        }
    ],
    "metrics": [
        {"key": "rock", "unit": "tiles", "help": "The tiles of rock."},
        {"key": "open", "unit": "%", "help": "The share that is open."},
    ],
    "players": ["idle", "keen"],
    "results": [{"key": "won"}, {"key": "dug"}],
    **SETUP.get("describe", {}),
}
OUTPUT = threading.Lock()


def note(name, line):
    with open(name, "a") as file:
        file.write(f"{line}\n")


def write(text):
    with OUTPUT:
        sys.stdout.write(text)
        sys.stdout.flush()


def generate(request):
    params, luck = request["params"], random.Random(request["seed"])
    row = "".join("#" if luck.random() < params["rubble"] else "." for _ in range(params["length"]))
    metrics = {"rock": row.count("#"), "open": 100 * row.count(".") / len(row)}
    content = {"row": row, "ore": [params["style"], None, -0.1, 2**40, {}], "by": DESCRIPTION["version"]}
    return {"metrics": metrics, "tiles": ["S" + row + "E"], "content": content}


def play(request):
    luck = random.Random(f"{request['seed']} {request['run']} {request['player']}")
    pick = luck.choice(request["tables"]["picks"])
    if pick["name"] == SETUP.get("broken"):
        return {"results": {}}
    dug = pick["power"] * luck.uniform(0.7, 1.3) - SETUP.get("toll", 0)
    content = request["content"] or {}
    rock = content["row"].count("#") if "row" in content else len(content.get("enemies", []))
    return {"results": {"won": dug > 100, "dug": dug + rock}}


def misbehave(fault, result):
    if fault == "crash":
        print("the shaft caved in", file=sys.stderr, flush=True)
        os._exit(3)
    if fault == "hang":
        note("pids", subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"]).pid)
        time.sleep(600)
    while fault == "flood":
        write("x" * 1_000_000)
    while fault == "chatter":
        write("still loading\n" * 1000)
    if fault == "noise":
        write('Engine 4.2\n{"id": 2, "level": "info"}\n{"id": "a", "result": 1} in 3 ms\n\x1b[2Jloaded {cave} ')
    if fault == "nan":
        result["metrics"]["rock"] = float("nan")
    if fault == "omit":
        del result["metrics"]["open"]
    if fault == "image":
        result["image"] = "AAAA"
    if fault == "reject":
        result["rejected"] = "too narrow"
    if fault == "random":
        result["metrics"]["open"] = random.random()
    for _ in range({"deep": 31, "deeper": 32}.get(fault, 0)):
        result["content"] = [{"a": 1}] if "row" in result["content"] else [result["content"]]


def answer(request):
    result = DESCRIPTION
    if request["method"] != "describe":
        note("requests", json.dumps(request["params"]))
        time.sleep(SETUP.get("seconds", 0) * (1 + request["params"]["seed"] % 3) / 2)
        result = {"generate": generate, "play": play}[request["method"]](request["params"])
        if request["method"] == "generate" and request["params"]["seed"] % SETUP.get("every", 1) == 0:
            misbehave(SETUP.get("fault"), result)
    write(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}) + "\n")


note("pids", os.getpid())
for line in sys.stdin:
    if DESCRIPTION.get("concurrency", 1) > 1:
        threading.Thread(target=answer, args=[json.loads(line)], daemon=True).start()
    else:
        answer(json.loads(line))
