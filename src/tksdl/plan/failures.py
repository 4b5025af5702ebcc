"""Find out why jobs failed."""

from pathlib import Path

from tksdl.plan.steps import RESULTS
from tksdl.stages.job import DONE


def causes_since(start: float, folder: Path) -> str:
    """Each distinct cause that was logged after `start`, set off by blank lines."""
    logs = sorted({log for root in (RESULTS, folder) for log in (root / "logs").rglob("*.log")})
    causes = (log.read_text(encoding="utf-8") for log in logs if log.stat().st_mtime >= start)
    return "".join(f"\n{cause}" for cause in dict.fromkeys(causes) if not cause.startswith(DONE))
