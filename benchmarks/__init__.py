"""Each step of goodsim beside its fastest peer. See docs/performance.md."""
