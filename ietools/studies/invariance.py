"""Small networks on two orthonormal codes: is the pair of ratings of YY and YZ exchangeable?"""

from ietools.encodings import Encoding, Family, Haar, OneHot
from ietools.learners.mlp import MLP
from ietools.runs.experiments import Experiment
from ietools.studies.catalogue import Plan, study


@study
def exchangeability() -> Plan:
    """SGD and Adam, on one-hot and on one fixed Haar code."""
    # Rounded to about single precision, since processors differ in the last bits of a draw.
    rotated = Encoding(Haar().draw(0).matrix.round(8))
    codes: dict[str, Family | Encoding] = {"one-hot": OneHot(), "Haar": rotated}
    return {
        (name, kind): Experiment(
            code,
            MLP((32,), optimizer=name.lower(), learning_rate=rate, epochs=200, init_scale=0.1),
            runs=400,
        )
        for name, rate in {"SGD": 1.5, "Adam": 0.01}.items()
        for kind, code in codes.items()
    }
