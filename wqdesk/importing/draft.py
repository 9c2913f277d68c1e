"""An import in progress, for a front that can ask questions: how far a file gets with the answers so far."""

from dataclasses import dataclass, replace
from pathlib import Path

from wqdesk.data.dataset import Dataset, combine
from wqdesk.errors import InputError
from wqdesk.importing.files.source import Source, WrongEncoding, open_source
from wqdesk.importing.layout.guess import guess_layouts
from wqdesk.importing.layout.model import Answers, Layout, Question
from wqdesk.importing.pipeline import Imported, import_source
from wqdesk.runtime.progress import Progress, part_of


@dataclass(frozen=True, eq=False)
class Draft:
    path: Path
    answers: Answers
    among_files: bool
    source: Source | None = None
    layouts: tuple[Layout, ...] = ()
    imported: Imported | None = None
    preview: Dataset | None = None
    problem: str = ""
    undecodable: bool = False
    settled: bool = False
    """False until the answers have been tried."""

    @property
    def questions(self) -> list[Question]:
        return [question for layout in self.layouts if not layout.skipped for question in layout.questions]

    def answered(self, **answers: object) -> "Draft":
        source = None if "encoding" in answers else self.source
        changed = replace(self.answers, **answers)  # type: ignore[arg-type]
        return Draft(self.path, changed, self.among_files, source, self.layouts if source else ())

    def attempt(self, progress: Progress) -> "Draft":
        if self.settled:
            return self
        draft = replace(self, settled=True, layouts=())
        try:
            source = self.source or open_source(self.path, self.answers.encoding, part_of(progress, 0, 2))
            draft = replace(draft, source=source)
            draft = replace(draft, layouts=tuple(guess_layouts(source, self.answers, self.among_files)))
            if draft.questions:
                return replace(draft, problem=" ".join(dict.fromkeys(question.text for question in draft.questions)))
            imported = import_source(source, draft.layouts, self.answers, part_of(progress, 1, 2))
            return replace(draft, imported=imported, preview=combine(imported.files) if imported.files else None)
        except WrongEncoding:
            problem = (
                f"{self.path.name} is not in this encoding. Try the others in the list until its text looks right."
            )
            return replace(draft, problem=problem, undecodable=True)
        except InputError as error:
            return replace(draft, problem=str(error))
