"""What each dishonest strategy earns beside honest players: python bench/strategies.py TRUTH [--seed N]"""

import argparse
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

CHEATS = (
    "random",
    "nothing",
    "everything",
    "capitals",
    "rubber-stamp",
    "first-choice",
    "most-popular",
    "copy-name",
    "ring",
)
HEADS = (
    "Strategy",
    "Its F1",
    "Its ranked points a round",
    "Honest players'",
    "Share",
    "In the top ten",
    "Weakest honest player's",
    "Rank correlation",
)


def simulate(options: argparse.Namespace, cheat: str) -> Any:
    reference = options.ring_reference if cheat == "ring" else 0
    command = [sys.executable, "-P", "-m", "server.cli", "simulate", options.truth, "--json"]
    command += ["--mix", f"honest=0.7,{cheat}=0.3", "--reference-share", reference]
    command += ["--seed", options.seed, "--seconds", options.seconds]
    done = subprocess.run([*map(str, command)], stdout=subprocess.PIPE, check=False)
    if done.returncode:
        raise SystemExit(f"byname simulate failed for {cheat}.")
    return json.loads(done.stdout)


def row(cheat: str, report: Any) -> list[str]:
    cheats, honest = report["strategies"][cheat], report["strategies"]["honest"]
    theirs, ours = cheats["ranked_points_per_round"], honest["ranked_points_per_round"]
    played = [each for each in report["board"] if each["strategy"] == "honest" and each["rounds"]]
    weakest = min(played, key=lambda each: each["accuracy"] or 0)
    return [
        f"`{cheat}`",
        f"{100 * (cheats['accuracy'] or 0):.0f}",
        f"{theirs:.1f}",
        f"{ours:.1f}",
        f"{theirs / ours:.0%}",
        str(cheats["in_top_ten"]),
        f"{weakest['ranked_points'] / weakest['rounds']:.1f} (F1 {100 * weakest['accuracy']:.0f})",
        f"{honest['rank_correlation']:.2f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("truth")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--ring-reference", type=float, default=0.05, help="the reference share against a ring")
    parser.add_argument("--only", nargs="+", choices=CHEATS, default=CHEATS)
    parser.add_argument("--jobs", type=int, default=1, help="simulations at once")
    options = parser.parse_args()
    print("|", " | ".join(HEADS), "|")
    print("|---" * len(HEADS) + "|")
    with ThreadPoolExecutor(options.jobs) as pool:
        for cheat, report in zip(options.only, pool.map(partial(simulate, options), options.only), strict=True):
            print("|", " | ".join(row(cheat, report)), "|", flush=True)


if __name__ == "__main__":
    main()
