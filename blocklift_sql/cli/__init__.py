"""The blocklift command."""

import gc


def main() -> None:
    # What the imports build lives to the end, and searching it for garbage takes a tenth of a small run.
    gc.disable()
    from blocklift_sql.cli.running import run

    gc.freeze()
    gc.enable()
    run()
