"""Issues and comments as the trackers send them. GitHub and Gitea share their field names; GitLab has its own."""

import re
from typing import Annotated, Literal

from pydantic import AliasChoices, AliasPath, AwareDatetime, BaseModel, BeforeValidator, Field

from checker.readers.issues import reason_named

Text = Annotated[str, BeforeValidator(lambda text: "" if text is None else text)]
Label = Annotated[str, BeforeValidator(lambda label: label.get("name", "") if isinstance(label, dict) else label)]


class IssueRecord(BaseModel):
    """The fields that are not excluded make the digest in a pulled file, so adding one rewrites every such file."""

    number: int = Field(validation_alias=AliasChoices("iid", "number"), strict=True, gt=0, lt=10**18)
    state: Literal["open", "opened", "closed"]
    title: Text
    body: Text = Field("", validation_alias=AliasChoices("body", "description"))
    updated_at: AwareDatetime
    comment_count: int | None = Field(None, validation_alias=AliasChoices("comments", "user_notes_count"))
    # Gitea sends this as null on an issue; GitHub leaves it out.
    pull_request: object = None

    id: int | str | None = Field(None, exclude=True)
    page: Text = Field("", validation_alias=AliasChoices("html_url", "web_url"), exclude=True)
    labels: list[Label] | None = Field(None, exclude=True)
    state_reason: Text = Field("", exclude=True)
    duplicate_of: object = Field(None, validation_alias=AliasPath("_links", "closed_as_duplicate_of"), exclude=True)
    moved_to_id: object = Field(None, exclude=True)

    @property
    def unfixed_reason(self) -> str:
        """Why it was closed without a fix. Empty if it is open, or was fixed."""
        if self.state != "closed":
            return ""
        if self.duplicate_of or self.moved_to_id:
            return "duplicate" if self.duplicate_of else "moved"
        # A label may have a scope, as in `Reviewed/Won't Fix` and `closed::duplicate`.
        said = [self.state_reason, *(re.split("[/:：]", label)[-1] for label in self.labels or ())]
        return next(filter(None, map(reason_named, said)), "")


class IssueComment(BaseModel):
    author: Text = Field("", validation_alias=AliasChoices(AliasPath("user", "login"), AliasPath("author", "username")))
    created_at: AwareDatetime
    body: Text = ""
    # GitLab lists events, such as a new label, among the comments.
    system: bool = False
