from orders.models import Voucher


def can_create_credit(voucher: Voucher) -> bool:
    return False


def request_credit(voucher: Voucher) -> None:
    raise NotImplementedError
