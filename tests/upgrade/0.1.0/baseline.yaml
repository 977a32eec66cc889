baseline:
  jsonrpc:
    Greets: pass
    Refunds: fail
