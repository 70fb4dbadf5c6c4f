"""Running a scene with or without a mutation."""

import json
import os
import resource
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

SCENES = Path(__file__).parent / "scenes"

# Of processor time, which a busy machine does not use up.
SOUND_RUN_SECONDS = 60

# A mutation can make a run endless. It gets a second more than this many times what the sound run took.
MUTATED_RUN_FACTOR = 4


@dataclass(frozen=True)
class Case:
    scene: Path
    model: str

    @property
    def is_large(self) -> bool:
        return self.scene.parent.name == "large"

    def arguments(self) -> list[str]:
        return ["run", os.path.relpath(self.scene), "--model", self.model]


@dataclass(frozen=True)
class Run:
    result: dict  # Empty if the program gave none.
    audit_failure: str = ""
    breakdown: str = ""  # Why it did not reach its end.


def all_cases() -> list[Case]:
    """A scene's first line lists the models that it is for."""
    cases = []
    for scene in sorted(SCENES.rglob("*.yaml")):
        label, _, models = scene.read_text(encoding="utf-8").splitlines()[0].partition(":")
        if label != "# Models":
            raise ValueError(f"{scene} must start with a line such as '# Models: events rigid'")
        cases += [Case(scene, model) for model in models.split()]
    return cases


def run(program: Path, case: Case, mutation: str = "", seconds: int = SOUND_RUN_SECONDS) -> Run:
    command = [str(program), *case.arguments(), "--json", "--language", "en"]
    environment = {**os.environ, "CAROM_MUTATION": mutation}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (seconds, seconds))
        resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
        output, errors = process.communicate()
    if process.returncode == -signal.SIGKILL:
        return Run({}, breakdown=f"it had not ended after {seconds} s")
    if process.returncode < 0:
        return Run({}, breakdown=f"it crashed with {signal.Signals(-process.returncode).name}")
    if not output:
        return Run({}, breakdown=errors.decode().strip() or f"it gave status {process.returncode}")
    result = json.loads(output)
    audit = result["audit"]
    return Run(result, "" if audit["passed"] else audit["first_failure"] or "failed", result["failure"] or "")


def run_mutated(program: Path, case: Case, mutation: str, sound: Run) -> Run:
    return run(program, case, mutation, 1 + round(MUTATED_RUN_FACTOR * sum(sound.result["timing"].values())))
