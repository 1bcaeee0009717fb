from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class RelayRequest(_message.Message):
    __slots__ = ["call", "cancel", "confirm", "credit", "last", "message", "method", "share", "token"]
    CALL_FIELD_NUMBER: _ClassVar[int]
    CANCEL_FIELD_NUMBER: _ClassVar[int]
    CONFIRM_FIELD_NUMBER: _ClassVar[int]
    CREDIT_FIELD_NUMBER: _ClassVar[int]
    LAST_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    SHARE_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    call: int
    cancel: bool
    confirm: bool
    credit: int
    last: bool
    message: bytes
    method: str
    share: str
    token: str
    def __init__(self, token: _Optional[str] = ..., call: _Optional[int] = ..., method: _Optional[str] = ..., share: _Optional[str] = ..., message: _Optional[bytes] = ..., confirm: bool = ..., last: bool = ..., credit: _Optional[int] = ..., cancel: bool = ...) -> None: ...

class RelayResponse(_message.Message):
    __slots__ = ["call", "end", "message", "taken"]
    class Ending(_message.Message):
        __slots__ = ["advice", "code", "reason"]
        ADVICE_FIELD_NUMBER: _ClassVar[int]
        CODE_FIELD_NUMBER: _ClassVar[int]
        REASON_FIELD_NUMBER: _ClassVar[int]
        advice: bytes
        code: int
        reason: str
        def __init__(self, code: _Optional[int] = ..., reason: _Optional[str] = ..., advice: _Optional[bytes] = ...) -> None: ...
    CALL_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    TAKEN_FIELD_NUMBER: _ClassVar[int]
    call: int
    end: RelayResponse.Ending
    message: bytes
    taken: bool
    def __init__(self, call: _Optional[int] = ..., message: _Optional[bytes] = ..., taken: bool = ..., end: _Optional[_Union[RelayResponse.Ending, _Mapping]] = ...) -> None: ...
