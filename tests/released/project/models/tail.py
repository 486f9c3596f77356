import vendor_sdk


def tail(n, cores):
    rest = n % cores
    rest += 1
    return rest


def share(n, cores):
    if cores > 48:
        raise ValueError("too many cores")
    return n // cores


def spare(n):
    return n - vendor_sdk.reserved()
