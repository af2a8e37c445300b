"""The bar under a material's controls."""

import numpy as np

from rt_explorer.scene.scene import Scene
from rt_explorer.scene.textures import brightest

RAY_KINDS = {"scattered": "diffuse", "reflected": "reflection", "transmitted": "refraction"}


def shares_bar(scene: Scene, name: str) -> str:
    mixed = scene.conventions.reflections == "mixed"
    bar = words = ""
    for word, share in _shares(scene, name, mixed).items():
        color = f"--rt-share:var(--rt-{RAY_KINDS[word]});" if word in RAY_KINDS else ""
        bar += f'<i style="{color}flex:{share * 100:.1f}"></i>'
        words += f'<span style="{color}">{word} {share:.2f}</span>'
    rule = "They sum to 1" if mixed else "Reflections are added here, so these may pass 1"
    return f'<div class="rt-bar" title="{rule}">{bar}</div><div class="rt-key">{words}</div>'


def _shares(scene: Scene, name: str, mixed: bool) -> dict[str, float]:
    """How the material divides a ray, as the mean of red, green and blue."""
    material = scene.materials[name]
    diffuse, mirror, transmit = (
        np.array(brightest(each)) for each in (material.diffuse, material.mirror, material.transmit)
    )
    rest = np.maximum(1 - mirror - transmit, 0)
    if scene.integrator == "path":
        scattered = diffuse * rest if mixed else diffuse
        own = {"absorbed": np.maximum(rest - scattered, 0), "scattered": scattered}
    else:
        own = {"absorbed": rest} if mixed else {"own color": np.ones(3)}
    shares = own | {"reflected": mirror, "transmitted": transmit}
    return {word: float(share.mean()) for word, share in shares.items()}
