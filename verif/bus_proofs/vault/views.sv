// Included in the top and in its twin: what the two must agree in. PUBLIC_STATE is every register but the secret's.

assign state_view = {`PUBLIC_STATE};
assign host_view = {s_axi_awready, s_axi_wready, s_axi_bvalid, s_axi_bresp, s_axi_arready, s_axi_rvalid, s_axi_rdata,
  s_axi_rresp, irq, entropy_ready};

`define WHEN(enable, arguments) (enable ? {1'b1, arguments} : 1'b0)
assign orders_view = {controller$configure_settings, controller$takes_command,
  `WHEN(controller$EN_command, controller$command_command),
  `WHEN(controller$EN_message_put, controller$message_put_piece),
  `WHEN(controller$EN_bytes_request, controller$bytes_request_address),
  `WHEN(controller$EN_bytes_write, {controller$bytes_write_address, controller$bytes_write_mask}),
  `WHEN(controller$EN_writeProgram, {controller$writeProgram_address, controller$writeProgram_part, controller$writeProgram_data}),
  `WHEN(vault_list_digests$read_enable, vault_list_digests$read_address),
  `WHEN(vault_list_digests$write_enable != 0,
    {vault_list_digests$write_enable, vault_list_digests$write_address, vault_list_digests$write_data})};
assign written_view = controller$bytes_write_data;

assign answers_view = {controller$takes, controller$status, controller$fault, controller$totals, controller$message_room,
  controller$trace_running, controller$trace_fetched, controller$trace_position, vault_list_digests$read_data};
assign read_view = controller$bytes_response;
`undef WHEN
