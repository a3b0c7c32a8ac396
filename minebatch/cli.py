"""The command line: running the chosen study, printing its table, and turning errors into one line."""

import logging
import sys
import warnings
from typing import Any

from minebatch.display.table_text import rows_text
from minebatch.errors import InputError, RunError
from minebatch.flags import parser_for
from minebatch.run.interrupts import INTERRUPTED
from minebatch.store.export import json_rows
from minebatch.store.table import Results
from minebatch.studies import Command, Shown, note
from minebatch.wording import harmless, named

DONE, FAILED, BAD_INPUT = 0, 1, 2  # exit statuses


def main(argv: list[str]) -> int:
    named.as_flags = True
    try:
        parser, words = parser_for(argv)
        settings = parser.settings(words)
        logging.getLogger("minebatch").setLevel(logging.WARNING if settings.get("quiet") else logging.INFO)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")  # type: ignore[assignment]
            _run(parser.command, settings)
    except InputError as error:
        return say(error, BAD_INPUT)
    except (RunError, OSError, MemoryError) as error:
        return say(str(error) or "out of memory", FAILED)
    except KeyboardInterrupt:
        return say("interrupted", INTERRUPTED)
    finally:
        named.as_flags = False
    return DONE


def say(message: object, status: int = DONE) -> int:
    print("minebatch:", harmless(" ".join(str(message).splitlines())), file=sys.stderr, flush=True)
    return status


def _run(command: Command, settings: dict[str, Any]) -> None:
    as_json, as_csv = settings.pop("json", False), settings.get("out") == "-"
    asked = command.options(**settings | {"out": None} if as_json and as_csv else settings)
    if not (given := command.run(asked, *[as_json] * command.has_own_json)):
        return
    shown = _in_rows(given, "density" in settings) if isinstance(given, Results) else given
    if as_json:
        print(f"[{','.join(json_rows(shown.frame()))}]")
    elif not as_csv and (text := shown.text()):
        print(text)
    note(shown.note, asked.quiet or not shown.note)


def _in_rows(results: Results, with_density: bool) -> Shown:
    stored = f"stored in {results.path}" if results.path else ""
    return Shown(results.exact_frame, lambda: rows_text(results.table, results.rows, with_density), stored)
