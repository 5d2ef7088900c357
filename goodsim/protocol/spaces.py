"""Spaces: the transformers that rows pass through before a method sees them."""

from typing import Any

from goodsim.protocol.arcsinh import ArcsinhScaler
from goodsim.protocol.feature_map import FeatureMap
from goodsim.protocol.parts import SPACES
from goodsim.support.errors import InputError
from goodsim.support.imports import resolve


class Space:
    def transformer(self, seed: int, indicators: tuple[int, ...]) -> Any:
        """Unfitted, or "passthrough". `indicators` are the columns that mark a category."""
        raise NotImplementedError

    def cost(self, fitted: Any) -> int:
        """Kernel evaluations for one new row."""
        return 0


class Raw(Space):
    def transformer(self, seed: int, indicators: tuple[int, ...]) -> str:
        return "passthrough"


class Original(Space):
    name = "original"

    def transformer(self, seed: int, indicators: tuple[int, ...]) -> FeatureMap:
        return FeatureMap(self.name, random_state=seed)


class Standard(Space):
    def transformer(self, seed: int, indicators: tuple[int, ...]) -> FeatureMap:
        return FeatureMap("standard", indicators=indicators)


class Arcsinh(Space):
    def transformer(self, seed: int, indicators: tuple[int, ...]) -> ArcsinhScaler:
        return ArcsinhScaler()


class KpcaBall(Original):
    name = "kpca-ball"

    def cost(self, fitted: FeatureMap) -> int:
        return fitted.n_kernel_rows_


class KpcaBox(KpcaBall):
    name = "kpca-box"


class AnyTransformer(Space):
    """A scikit-learn transformer, from its class or from a function that makes it."""

    def __init__(self, factory: Any) -> None:
        self._factory = factory

    def transformer(self, seed: int, indicators: tuple[int, ...]) -> Any:
        made = self._factory()
        unseeded = [key for key, value in made.get_params().items() if key.endswith("random_state") and value is None]
        return made.set_params(**dict.fromkeys(unseeded, seed))


def space_named(name: str) -> Space:
    found = resolve(SPACES.import_string(name))
    if isinstance(found, type) and issubclass(found, Space):
        return found()
    space = AnyTransformer(found)
    try:
        space.transformer(0, ()).fit_transform  # noqa: B018
    except (TypeError, AttributeError) as error:
        raise InputError(f"{name} is not a space ({error}). Give a scikit-learn transformer.") from None
    return space
