// s_axi, under a master that may do anything.

`GHOST(2, addresses_in, addresses_in + (s_axi_awvalid && s_axi_awready) - (s_axi_bvalid && s_axi_bready))
`GHOST(2, data_in, data_in + (s_axi_wvalid && s_axi_wready) - (s_axi_bvalid && s_axi_bready))
`GHOST(2, reads_in, reads_in + (s_axi_arvalid && s_axi_arready) - (s_axi_rvalid && s_axi_rready))

`CLAIM(lemma_jobs_slave_writes, 1,
  addresses_in == slave_aw_full + slave_b_full && data_in == slave_w_full + slave_b_full)
`CLAIM(lemma_jobs_slave_reads, 1, reads_in == slave_ar_full && slave_requested + slave_r_full <= reads_in)

`HOLDS(slave_b_holds, s_axi_bvalid, s_axi_bready, s_axi_bresp)
`HOLDS(slave_r_holds, s_axi_rvalid, s_axi_rready, {s_axi_rdata, s_axi_rresp})
`CLAIM(slave_b_was_asked_for, s_axi_bvalid, addresses_in != 0 && data_in != 0)
`CLAIM(slave_r_was_asked_for, s_axi_rvalid, reads_in != 0)
`CLAIM(slave_is_quiet_after_reset, !follows, !s_axi_bvalid && !s_axi_rvalid)

`CLAIM(slave_is_ready, 1,
  (addresses_in != 0 || s_axi_awready) && (data_in != 0 || s_axi_wready) && (reads_in != 0 || s_axi_arready))
`GHOST(2, write_wait, addresses_in != 0 && data_in != 0 && !s_axi_bvalid ? write_wait + 1 : 0)
`GHOST(2, read_wait, reads_in != 0 && !s_axi_rvalid ? read_wait + 1 : 0)
`CLAIM(lemma_jobs_read_wait, reads_in != 0 && !s_axi_rvalid,
  slave_requested ? read_wait != 0 && read_wait < 3 : read_wait == 0 || (read_wait == 1 && slave_b_full))
`CLAIM(slave_answers_a_write, write_wait != 0, s_axi_bvalid)
`CLAIM(slave_answers_a_read, read_wait == 3, s_axi_rvalid)

// So no write lands while the queue takes the cores.
`CLAIM(lemma_jobs_taking_follows_a_write, queue_mode == TAKING, slave_b_full)
