"""A JupyterLab server that opens one notebook and runs it. It changes no setting of the user's."""

import warnings
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from jinja2 import ChoiceLoader, DictLoader
from jupyterlab.labapp import LabApp

from rt_explorer.cli.serving import run, server_options
from rt_explorer.scene import limits

LEFT_OUT = [
    # These would cover the explorer, or take room from it.
    "@jupyterlab/apputils-extension:announcements",
    "@jupyterlab/statusbar-extension",
    "@voila-dashboards/jupyterlab-preview",
    # These redraw, and fetch an icon, twice for every move of the mouse.
    "@jupyterlab/application-extension:faviconbusy",
    "@jupyterlab/notebook-extension:execution-indicator",
]


def serve(notebook: Path, port: int | None, open_browser: bool) -> None:
    """Serves on localhost, behind Jupyter's usual token, until it is interrupted."""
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
        _add_to_page(settings["lab_jinja2_env"])
        run(server, "The explorer")


def _add_to_page(templates: Any) -> None:
    page = templates.loader.get_source(templates, "index.html")[0]
    addition = files("rt_explorer.cli").joinpath("lab_page.html").read_text(encoding="utf-8")
    changed = page.replace("</body>", f"{{% raw %}}{addition}{{% endraw %}}</body>")
    templates.loader = ChoiceLoader([DictLoader({"index.html": changed}), templates.loader])
