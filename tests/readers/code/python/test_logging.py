import pytest

from checker.readers.code.names import is_logging

LOGS = "print self.logger.info logging.debug LOGI OP_LOGE ALOGW VLOG spdlog::info snprintf LogInfo TRACE_EVENT pprint"
DOES_NOT = "pad_logits_dim GetLogicalCoreCount Log2Ceil login catalog printer.setup traceback debugger LOGO blueprint"


@pytest.mark.parametrize("name", LOGS.split())
def test_a_whole_word_is_logging(name):
    assert is_logging(name)


@pytest.mark.parametrize("name", DOES_NOT.split())
def test_part_of_a_word_is_not(name):
    assert not is_logging(name)
