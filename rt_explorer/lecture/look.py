"""The ways in which one scene can be shown."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, BeforeValidator

from rt_explorer.coaching.mistakes import mistake, with_mistakes
from rt_explorer.coaching.stages import stage_named, upto
from rt_explorer.inspection.views import parse_view, view
from rt_explorer.rendering.render import render
from rt_explorer.rendering.threads import Progress
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.value import Value

PLAIN_VIEW = "picture"
Pixels = NDArray[np.uint8]


def _one_or_many(given: Any) -> Any:
    return (given,) if isinstance(given, str) else given


OneOrMany = BeforeValidator(_one_or_many)
MistakeId = Annotated[str, AfterValidator(lambda name: mistake(name).id)]


class Look(Value):
    view: str = PLAIN_VIEW
    """The name of a view to show, such as "normal". By default, the picture itself is shown."""
    mistakes: Annotated[tuple[MistakeId, ...], OneOrMany] = ()
    """The ids of the mistakes to draw the picture with."""
    upto: Annotated[str, AfterValidator(stage_named)] | None = None
    """The last of the `STAGES` to draw. By default, all are drawn."""

    def traced(self, scene: Scene) -> Scene:
        """The scene cut short at `upto`, and with the mistakes made."""
        return with_mistakes(upto(scene, self.upto) if self.upto else scene, self.mistakes)

    def picture(self, scene: Scene, progress: Progress | None = None) -> Pixels:
        if self.view == PLAIN_VIEW:
            return render(self.traced(scene), progress=progress).rgb
        return view(self.traced(scene), self.view, progress=progress).rgb

    def check(self, scene: Scene) -> None:
        """A view may name a light, so it can be judged only with a scene."""
        if self.view != PLAIN_VIEW:
            parse_view(scene, self.view)
