"""The speed targets, and the comparisons that have none, in the order of the table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    """Applies to our entries whose workload and setting match the two expressions."""

    workload: str
    setting: str = ".*"
    rivals: tuple[str, ...] = ()  # all must have run, and the fastest counts
    faster: float = 0  # at least this speed-up
    slower: float = 0  # at most this many times the rival's time
    lean: bool = False  # and in no more memory
    mean: str = ""  # the name of a geometric mean over the workloads, to which the target applies
    base: str = ""  # the rival is our own entry on this workload
    seconds: float = 0  # less than this, without a rival
    megabytes: float = 0


DEFAULT = "(builder|struct|terms)( reused)?, double"
HAND = ("hand loop",)
SLSQP = ("SLSQP",)
IPOPT = ("Ipopt",)
QP = ("OSQP", "ProxQP")
DESIGNS = "silo|truss|cantilever|enclosure|ellipse gap|crate|decay fit|arm|loaded die|dispatch"
FAMILIES = "random QP (30|100|200)|portfolio (5|10|20)|(SVM|Huber) (10|20|40)"
TEN_TIMES = "random QP 300|portfolio 50|(SVM|Huber) 100"
SEMI = r"semi-infinite \w+"

TARGETS = [
    Target("Adam, n=(100|10000000)", rivals=("ensmallen",), faster=2),
    Target("Adam, n=(10000|10000000)", rivals=("hardware limit",), slower=1.1),
    Target("Adam on all cores.*", rivals=HAND),
    Target(r"\w+ \+ \w+, n=\d+", rivals=HAND, slower=1.1),
    Target("training step", rivals=HAND, slower=1.1),
    Target("traced training step", rivals=("no trace",), slower=1.05),
    Target("dual step .*"),
    Target(r"hs\d+", DEFAULT, SLSQP, faster=2, mean="Hock-Schittkowski"),
    Target(DESIGNS, DEFAULT, SLSQP, faster=2, mean="designs"),
    Target(r"LUKVLE1, n=\d+", DEFAULT, IPOPT, faster=5, lean=True),
    Target("LUKVLE1, n=1000000", DEFAULT, base="LUKVLE1, n=100000", slower=12.5),
    Target("unicycle", DEFAULT, IPOPT, faster=12),
    Target("unicycle step", base="unicycle", faster=3),
    Target("unicycle step", rivals=IPOPT),
    Target("first derivatives .*", "terms.*", ("by hand",), slower=3),
    Target("second derivatives .*", "terms.*", ("by hand",), slower=6),
    Target(r"run (hs71|LUKVLE1, n=\d+)", rivals=IPOPT, faster=5),
    Target("run .*, no Hessian", rivals=IPOPT, faster=2),
    Target(r"MPC cold.* \d+", rivals=QP, faster=2),
    Target(r"MPC step.* \d+", "QP Solver.*", QP, faster=2),
    Target(r"lasso \d+", "Split.*", QP, faster=4),
    Target(FAMILIES, rivals=QP, faster=2, mean="QP families"),
    Target(TEN_TIMES, rivals=QP, faster=2, mean="QP families, ten times the smallest"),
    Target("consensus", rivals=("one rank",), faster=1.7),
    Target(SEMI, "for_all.*", ("SLSQP usual",), faster=10, mean="semi-infinite"),
    Target(SEMI, "for_all.*", ("SLSQP coarsest",), faster=10, mean="semi-infinite"),
    Target(SEMI, "for_all.*", ("Ipopt coarsest",), faster=10, mean="semi-infinite"),
    Target("analyse .*", rivals=("SimplicialLDLT",), mean="LDLT analysis"),
    Target("factor .*", rivals=("SimplicialLDLT",), mean="LDLT factorisation, 3 solves"),
    Target("compile the quick start", seconds=10, megabytes=700),
    Target("compile PrimalDual alone", seconds=5),
]
