"""The worked sum as HTML. It takes the page's own text color, so it suits either theme."""

from rt_explorer.figures.focus import Focus
from rt_explorer.figures.html.markup import fill
from rt_explorer.figures.worked.board import board, output
from rt_explorer.figures.worked.kernels import source_of
from rt_explorer.figures.worked.shares import shares
from rt_explorer.records.rays import TreeRecord

INVITATION = "<p>Click a pixel to see how its color is calculated.</p>"


def worked_html(tree: TreeRecord | None, selected: int | None = None, code: bool = True) -> str:
    """With `code`, each topic opens to the source of the kernels that computed it."""
    if tree is None:
        return INVITATION
    found = shares(tree)
    return fill(
        "worked",
        tree=tree,
        ray=Focus.on(tree, selected).ray,
        topics=board(tree, selected),
        source_of=code and source_of,
        shares=found,
        whole=sum(abs(part) for share in found for part in share.color),
        output=list(output(tree)),
    )
