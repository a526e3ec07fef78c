"""Loads the Python code of the modules that floe found."""

import os
from typing import Any

from floe_inmanta import descriptions, generated_code
from floe_inmanta.core import core_project, load_record, project, shortcuts, source_scan


def open_project(described: descriptions.Project) -> project.Project:
    """Makes it the current one, and goes to the folder in which its plugins work."""
    os.chdir(described.working_folder)
    path = os.curdir if described.root == described.working_folder else described.root
    return project.make_current(path, described.main_file)


def load_modules(current: Any, described: descriptions.Project) -> None:
    """`current` is floe's project, or inmanta-core's."""
    shortcuts.install_in_core()
    if not current.loaded:
        if isinstance(current, project.Project):
            current.find_modules(described)
        else:
            core_project.find_modules(current, described.modules)
        current.loaded = True
        current.load_plugins()
    if described.has_known_std:
        shortcuts.install_in_std()


def save() -> None:
    """Call it once the compile is over, so that the writes are not taken for a plugin's."""
    generated_code.DISK.save()
    load_record.DISK.save()
    source_scan.DISK.save()
