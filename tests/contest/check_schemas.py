"""Usage: check_schemas.py SCHEMAS REPLIES. Checks each reply against the schema of its name."""

import json
import sys
from decimal import Decimal
from pathlib import Path
from typing import Any

from jsonschema.validators import validator_for
from referencing import Registry, Resource


def load(path: Path) -> Any:
    # As floats, many multiples of 0.001 are not.
    return json.loads(path.read_text(encoding="utf-8"), parse_float=Decimal)


def main(schema_folder: Path, reply_folder: Path) -> int:
    schemas = {path.name: load(path) for path in schema_folder.glob("*.json")}
    registry: Registry[Any] = Registry().with_resources(
        (schema["$id"], Resource.from_contents(schema)) for schema in schemas.values()
    )
    replies = sorted(reply_folder.rglob("*.json"))
    faults = 0
    for reply in replies:
        schema = schemas[reply.name]
        for error in validator_for(schema)(schema, registry=registry).iter_errors(load(reply)):
            print(f"{reply}: {error.json_path}: {error.message}")
            faults += 1
    print(f"{len(replies)} replies checked")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
