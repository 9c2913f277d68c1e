"""A name that ends in M, for the middle of the water."""

from wqdesk.data.parameters import Parameter, conversion


def test_it_is_metres_only_for_a_length():
    assert conversion(Parameter("pH-M"), Parameter("pH")) is not None
    assert conversion(Parameter("TempWater-M"), Parameter("Water temperature", "°C")) is not None
    assert Parameter("SECCHI_M").identity.unit == "M"
