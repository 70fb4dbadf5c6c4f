"""Store the hashes of a model's reference runs, as the program in $CAROM gives them."""

import argparse
import json
import os

from .runs import MODELS, SCENES, file_of, hash_of


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m tests.determinism.rewrite", description=__doc__)
    parser.add_argument("models", nargs="+", choices=MODELS)
    program = os.environ.get("CAROM", "build/carom")
    for model in parser.parse_args().models:
        path = file_of(model)
        old = json.loads(path.read_text()) if path.exists() else {}
        new = {name: hash_of(program, name) for name in SCENES if name.startswith(f"{model}-")}
        path.write_text(json.dumps(new, indent=2) + "\n")
        changed = [name for name in new if old.get(name, new[name]) != new[name]]
        print(f"{path.name}: new bits in {', '.join(changed) or 'no stored run'}")


if __name__ == "__main__":
    main()
