import pytest

from orders.models import Voucher


@pytest.fixture
def desk(agent, signed_in):
    """Takes a step on a voucher's page, by default the latest's, and gives the page that follows."""
    client = signed_in(agent)

    def take_step(step, voucher=None, **form):
        page = f"/admin/orders/voucher/{(voucher or Voucher.objects.latest('pk')).pk}/change/"
        return (client.post(page, {"step": step, **form}, follow=True) if step else client.get(page)).text

    take_step.client = client
    return take_step
