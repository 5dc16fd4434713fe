"""Validates each JSON file of a pack against the pack's own schema for it, and prints the schemas that it used."""

import json
import sys
from pathlib import Path

from jsonschema import Draft7Validator

pack = Path(sys.argv[1])
used = set()


def load(path):
    return json.loads((pack / path).read_text(encoding="utf-8"))


def validate(path, name):
    schema = load(f"schemas/{name}.json")
    Draft7Validator.check_schema(schema)
    for error in Draft7Validator(schema).iter_errors(load(path)):
        sys.exit(f"{path}, at {list(error.path)}: {error.message[:300]}")
    assert not Draft7Validator(schema).is_valid({"format": "one"}), f"{name} takes anything"
    used.add(name)


validate("pack.json", "pack")
for file in load("pack.json")["files"]:
    if file["holds"] == "level":
        validate(file["path"], "level-" + file["kind"])
    elif file["path"] == "art.json":
        validate("art.json", "art")
    elif file["holds"] == "vectors":
        validate(file["path"], ("wave_director" if file["kind"] == "waves" else "director") + "-vectors")
    elif file["path"].endswith(".json") and file["holds"] not in ("schema", "other"):
        validate(file["path"], file["holds"])
print(len(used))
