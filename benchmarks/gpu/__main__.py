"""Runs every test and benchmark that needs a GPU, and a minute of training: python -m benchmarks.gpu"""

import argparse
import sys
from pathlib import Path

import torch

from benchmarks.gpu.report import Plan, write_report
from benchmarks.records import RESULTS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=RESULTS, help="a folder for gpu.json")
    arguments = parser.parse_args()
    if not torch.cuda.is_available():
        sys.exit(f"this needs a GPU, and torch {torch.__version__} sees none")
    if not write_report(Plan(), arguments.out / "gpu.json"):
        sys.exit("not every test passed; the report names them")


if __name__ == "__main__":
    main()
