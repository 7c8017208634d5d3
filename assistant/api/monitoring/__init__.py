"""What a load balancer and Prometheus ask: whether the process is ready, and how the shop is doing."""
