# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""Sphinx's settings for the manual, which "make htmldocs" renders.

The kernel-doc extension is the kernel's own.  The environment variable "srctree"
names the kernel source that has it.
"""

import os
import sys
from pathlib import Path

TREE = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(Path(os.environ["srctree"], "Documentation/sphinx")))

project = "hca-drivers"
release = (TREE / "VERSION").read_text().strip()

extensions = ["kerneldoc"]
kerneldoc_srctree = str(TREE)
primary_domain = "c"
highlight_language = "none"
# Options such as --kernel must keep both of their hyphens.
smartquotes = False

html_show_copyright = False
html_theme_options = {"page_width": "75em"}
c_id_attributes = ["__hca_hot"]
