"""A JupyterLab server that opens one notebook and runs it. It changes no setting of the user's."""

import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from jupyterlab.labapp import LabApp

from rt_explorer.cli.serving import server_options, start
from rt_explorer.scene import limits

EXTENSIONS = Path(__file__).with_name("lab_extensions")
PRELOAD = '__import__("rt_explorer.widgets.explorer");'
LEFT_OUT = [
    # These would cover the explorer, or take room from it.
    "@jupyterlab/apputils-extension:announcements",
    "@jupyterlab/statusbar-extension",
    "@voila-dashboards/jupyterlab-preview",
    # These redraw, and fetch an icon, twice for every move of the mouse.
    "@jupyterlab/application-extension:faviconbusy",
    "@jupyterlab/notebook-extension:execution-indicator",
]


def serve(notebook: Path, port: int | None, open_browser: bool, run: bool = True) -> None:
    """Serves on localhost, behind Jupyter's usual token, until it is interrupted. Without `run`,
    the notebook is only opened: nothing in it is run or saved unasked."""
    # Jupyter's extensions warn one another, which is nothing to the user.
    warnings.simplefilter("ignore", DeprecationWarning)
    with TemporaryDirectory(prefix="rt-explorer-") as workspaces:
        server = LabApp.initialize_server(  # type: ignore[no-untyped-call]
            [
                *server_options(notebook.parent, port, open_browser),
                # Voila's extension would run any voila.py in the user's folder.
                "--ServerApp.jpserver_extensions=jupyterlab=True",
                "--ServerApp.jpserver_extensions=voila.server_extension=False",
                f"--LabApp.default_url=/doc/tree/{quote(notebook.name)}",
                f"--LabApp.workspaces_dir={workspaces}",
                "--LabApp.expose_app_in_browser=True",
                "--LabApp.log_level=ERROR",
                "--LabApp.extension_manager=readonly",
                f"--LabApp.open_browser={open_browser}",
                *[f"--LabApp.extra_labextensions_path={EXTENSIONS}"] * run,
            ]
        )
        settings = server.web_app.settings
        # Uploads come through the websocket, which would close at 10 MB.
        settings["websocket_max_message_size"] = limits.FILE_BYTES
        settings["page_config_hook"] = lambda _, page: (
            page
            | {
                "disabledExtensions": [*page["disabledExtensions"], *LEFT_OUT],
                "buildCheck": False,
                "rtExplorerNotebook": notebook.name,
            }
        )
        if run:
            server.io_loop.add_callback(_start_kernel, server, notebook)
        start(server, "The explorer")


async def _start_kernel(server: Any, notebook: Path) -> None:
    """The kernel imports the explorer while the browser loads JupyterLab, which then finds it."""
    sessions, name = server.session_manager, notebook.name
    kernel = await server.kernel_manager.start_kernel(
        env=sessions.get_kernel_env(name, name), path="", extra_arguments=["-c", PRELOAD]
    )
    await sessions.create_session(name, name, "notebook", kernel_id=kernel)
