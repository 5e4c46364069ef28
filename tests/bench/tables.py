"""Reads exported tables as docs/tables.md says to, and recomputes the reports' means. tables.ts calls it."""
import json
import sys
from collections import defaultdict
from pathlib import Path

import datasets
import pandas as pd

gaps = []


def read(file, columns):
    if file.suffix == ".parquet":
        return pd.read_parquet(file)
    if file.suffix == ".jsonl":
        return pd.read_json(file, lines=True, dtype=False, convert_dates=False, precise_float=True)
    texts = [column["name"] for column in columns if column["type"] == "text"]
    frame = pd.read_csv(
        file, dtype=dict.fromkeys(texts, str), keep_default_na=False, na_values=[""], float_precision="round_trip"
    )
    return frame.replace("^'", "", regex=True)


def cells(frame):
    return [[None if pd.isna(cell) else cell for cell in row] for row in frame.itertuples(index=False)]


def nested_mean(frame, name, keys):
    """Averages within the last key first."""
    column = f"metrics.{name}" if f"metrics.{name}" in frame else name
    values = frame.astype({column: float}).groupby(keys)[column].mean()
    for depth in range(len(keys) - 1, 0, -1):
        values = values.groupby(keys[:depth]).mean()
    return values.mean()


def compare(found, estimate):
    expected = estimate and estimate["mean"]
    if expected is None:
        assert pd.isna(found), found
    else:
        assert abs(found - expected) < 1e-9, (found, expected)
        gaps.append(abs(found - expected))


def check_duels(report, tables):
    answers = tables["answers"]
    for method in report["methods"]:
        own = answers[answers["method"] == method["label"]]
        if method["condition"]:
            own = own[own["condition"] == method["condition"]]
        assert (own["status"] == "failed").sum() == method["failures"]
        own = own[own["status"] == "scored"].assign(regret=lambda rows: rows["oracle"] - rows["rougeL"])
        estimates = method["metrics"] | {name: method[name] for name in ["normalisedRougeL", "regret"]}
        estimates |= {name: {"mean": method[f"{name}PerQuery"]} for name in ["generations", "duels"]}
        for name, estimate in estimates.items():
            compare(nested_mean(own, name, ["dataset", "user", "query"]), estimate)


def check_likebench(report, tables):
    for assistant in report["assistants"]:
        turns, facts = (
            frame[(frame["assistant"] == assistant["label"]) & frame["complete"]]
            for frame in [tables["turns"], tables["facts"]]
        )
        for name, estimate in (assistant["byMetric"] | {"likability": assistant["likability"]}).items():
            compare(nested_mean(turns, name, ["profile", "seed", "session"]), estimate)
        for session, estimate in enumerate(assistant["bySession"], 1):
            compare(nested_mean(turns[turns["session"] == session], "likability", ["profile", "seed"]), estimate)
        compare(nested_mean(facts, "correct", ["profile", "seed"]), assistant["memory"]["all"]["accuracy"])


def check_judges(report, tables):
    accuracy = tables["items"].groupby(["judge", "file"])["accuracy"].mean()
    for judge in report["judges"]:
        for scores in judge["sets"]:
            compare(accuracy[judge["model"], scores["file"]], scores["accuracy"])


def check_preferences(file, exact):
    builder = {".csv": "csv", ".jsonl": "json", ".parquet": "parquet"}[file.suffix]
    options = {"keep_default_na": False} if builder == "csv" else {}
    loaded = datasets.load_dataset(builder, data_files=str(file), split="train", **options)
    for column in ["prompt", "chosen", "rejected"]:
        texts = [text.removeprefix("'") if builder == "csv" else text for text in loaded[column]]
        assert texts == list(exact[column]), (file, column)


datasets.disable_progress_bars()
checks = {"duels": check_duels, "likebench": check_likebench, "judges": check_judges}
files = loaded = 0
for run in json.loads(Path(sys.argv[1]).read_text()):
    by_format = defaultdict(dict)
    for table in run["tables"]:
        file = Path(table["out"])
        frame = by_format[file.suffix][table["table"]] = read(file, table["columns"])
        exact = pd.read_parquet(file.with_suffix(".parquet"))
        assert len(frame) == table["rows"] and cells(frame) == cells(exact), file
        files += 1
        if table["table"] == "preferences":
            check_preferences(file, exact)
            loaded += 1
    for tables in by_format.values():
        checks[run["report"]["kind"]](run["report"], tables)

print(
    json.dumps(
        {
            "versions": f"pandas {pd.__version__}, datasets {datasets.__version__}",
            "files read, with equal cells in every format": files,
            "means recomputed": len(gaps),
            "largest difference from the report": max(gaps),
            "files of preferences that datasets loaded": loaded,
        }
    )
)
