# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Run a script in two guests whose adapters are cabled to each other."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import boot
import machine
import runner
from common import BUILD
from results import Report


def run_joined(guests: tuple[boot.Boot, boot.Boot], script: Path, report: Report) -> None:
    (BUILD / "run").mkdir(parents=True, exist_ok=True)
    # Each has one CPU, and would only idle while the other waited for a slot.
    with (machine.slot(), tempfile.TemporaryDirectory(dir=BUILD / "run") as directory,
          ThreadPoolExecutor(len(guests)) as pool):
        # Relative to each boot's own directory: a socket's path must be short.
        link = f"../{Path(directory).name}/link"
        for job in [pool.submit(runner.run_tests, replace(one, host=host, link=link),
                                [script], report)
                    for host, one in enumerate(guests, 1)]:
            job.result()
