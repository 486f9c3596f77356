"""Issues and comments as the trackers send them. GitHub and Gitea share their field names; GitLab has its own."""

from typing import Annotated, Literal

from pydantic import AliasChoices, AliasPath, AwareDatetime, BaseModel, BeforeValidator, Field

Text = Annotated[str, BeforeValidator(lambda text: "" if text is None else text)]


class Issue(BaseModel):
    number: int = Field(validation_alias=AliasChoices("iid", "number"), strict=True, gt=0, lt=10**18)
    state: Literal["open", "opened", "closed"]
    title: Text
    body: Text = Field("", validation_alias=AliasChoices("body", "description"))
    updated_at: AwareDatetime
    comment_count: int | None = Field(None, validation_alias=AliasChoices("comments", "user_notes_count"))
    # Gitea sends this as null on an issue; GitHub leaves it out.
    pull_request: object = None


class Comment(BaseModel):
    author: Text = Field("", validation_alias=AliasChoices(AliasPath("user", "login"), AliasPath("author", "username")))
    created_at: AwareDatetime
    body: Text = ""
    # GitLab lists events, such as a new label, among the comments.
    system: bool = False
