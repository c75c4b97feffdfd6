// One worker with its operator, loader, feeder and storer. The includer defines OF and INDEX.

localparam IDLE = 0, EVICTING = 1, LOADING = 2, PRIMING = 3, RUNNING = 4, STORING = 5, DRAINING = 6, REPORTING = 7;
localparam FORGETTING = 0, LOADER_IDLE = 1, LOOKING_UP = 2, LOADING_BYTES = 4;
localparam FEEDER_IDLE = 0, READING = 1, AWAITING_HOST = 2;
localparam INPUTS = 2 * INDEX + 1, MESSAGE = 2 * INDEX + 2, OUTPUTS = INDEX + 1;

wire [2:0] phase = `OF(phase);
wire troubled = `OF(trouble)[4];
wire has_key = `OF(held)[11:0] != 0;
wire waiting = `OF(operator_waiting)[3];
wire [2:0] order = `OF(operator_waiting)[2:0];
wire [2:0] loader = `OF(loader_phase);
wire [1:0] feeder = `OF(feeder_phase);
wire high = `OF(feeder_halves_high);
wire storing = `OF(storer_storing);
wire [2:0] stored = `OF(storer_nextTransfer);

wire has_job = phase != IDLE;
wire reports = phase == REPORTING;
wire at_work = phase == LOADING || phase == PRIMING || phase == RUNNING;
wire feeds = at_work && !troubled;
wire loads = loader >= LOOKING_UP;
wire is_writing = write_left[OUTPUTS] != 0 || unanswered[OUTPUTS] != 0;
wire will_wipe = waiting && (order == WIPE_WORK || order == WIPE_ALL);

// The lengths that the counters rely on: of the code, and of the four outputs.
wire [811:0] job = `OF(job);
wire is_sound = job[662+:11] != 0
  && job[5+:12] <= 2048 && job[57+:12] <= 2048 && job[109+:12] <= 2048 && job[161+:12] <= 2048;
`CLAIM(lemma_jobs_sound, (phase == EVICTING && !troubled) || at_work || storing, is_sound)
`CLAIM(lemma_jobs_job_needs_the_queue, has_job, serving || queue_mode == STOPPING)
`CLAIM(lemma_jobs_key_needs_the_queue, has_key, serving || queue_mode == STOPPING || queue_mode == CLEARING)

`CLAIM(lemma_jobs_order, waiting, active && queue_mode != TAKING && (phase == RUNNING ? order == START : will_wipe))
`CLAIM(lemma_jobs_clean, is_ours && queue_mode != TAKING && phase != RUNNING && phase != STORING && !will_wipe,
  !running && !done && !(wiping && done_after_wipe))
`CLAIM(lemma_jobs_still, phase == LOADING || phase == PRIMING || phase == STORING, !waiting && !running && !wiping)
`CLAIM(lemma_jobs_run, phase == RUNNING,
  waiting ? !running && !wiping && !done
    : running || (wiping && done_after_wipe) || (done && (!done_after_wipe || troubled)))

`CLAIM(lemma_jobs_loader, 1, loader <= LOADING_BYTES && (phase == LOADING ? loader != FORGETTING : !loads))
`CLAIM(lemma_jobs_transfers, loads, `OF(loader_nextTransfer) <= 5)
`CLAIM(lemma_jobs_inputs, read_left[INPUTS] != 0, loader > LOOKING_UP)

// The feeder has asked only for words that it has a use for, and that the core has room for.
wire [13:0] halves_asked = 2 * read_left[MESSAGE] - high;
`CLAIM(lemma_jobs_message, read_left[MESSAGE] != 0,
  has_job && phase != EVICTING && !reports && (!read_broken[MESSAGE] || troubled))
`CLAIM(lemma_jobs_feeder_starts_afresh, phase == EVICTING || phase == DRAINING || reports || !has_job,
  feeder == FEEDER_IDLE && !high)
`CLAIM(lemma_jobs_half, feeds && high, read_left[MESSAGE] != 0 && feeder == READING)
`CLAIM(lemma_jobs_asked, feeds && read_left[MESSAGE] != 0,
  feeder == READING && 8 * (read_left[MESSAGE] - 1) < 33'(`OF(feeder_bytesLeft)) + 4 * high
  && `OF(feeder_bytesLeft) != 0 && halves_asked + pieces <= 63)

`CLAIM(lemma_jobs_storer, storing, phase == STORING && stored <= 4 && pass)
`CLAIM(lemma_jobs_sending, write_left[OUTPUTS] != 0, storing)
`CLAIM(lemma_jobs_writing, is_writing, phase == STORING || phase == DRAINING)
`CLAIM(lemma_jobs_unanswered, 1, 11'(unanswered[OUTPUTS]) + bursts_to_come[OUTPUTS] <= 129 * (storing ? stored : 4))

// A job's outputs and its report, in order.
`GHOST(1, has_passed, has_job && (has_passed || (phase == RUNNING && pass)))
`CLAIM(lemma_jobs_passed, storing || is_writing, has_passed)
`CLAIM(order_outputs_follow_pass, (aw.valid && aw.id == OUTPUTS) || (m_axi_wvalid && wid == OUTPUTS), has_passed)
`CLAIM(order_report_follows_answers, reports,
  is_settled[OUTPUTS] && beats_owed[INPUTS] == 0 && beats_owed[MESSAGE] == 0)

// Whatever enters a core is wiped before the next job, and a failed job's key with it.
`GHOST(1, is_used, at_work || (is_used && !(commanded && (command == WIPE_WORK || command == WIPE_ALL))))
`CLAIM(lemma_jobs_used, is_used && !at_work && phase != STORING, will_wipe)
`GHOST(1, was_evicting, phase == EVICTING)
`CLAIM(order_a_wipe_parts_two_jobs, was_evicting && at_work, !is_used && !wiping)
`CLAIM(order_a_failed_job_leaves_no_key, reports && troubled, !has_key)

wire is_timed = feeds && phase == RUNNING && running;
wire awaits_feed = serving && is_timed && hungry && feeder == AWAITING_HOST;
wire [7:0] loader_rank =
  loader == FORGETTING ? {3'd7, ~`OF(loader_swept)} : loads ? {3'd5 - loader, 5'd5 - `OF(loader_nextTransfer)} : 0;
wire [34:0] feeder_rank =
  feeds ? {~feeder, feeder == READING ? {`OF(feeder_bytesLeft), read_left[MESSAGE] == 0} : 33'b0} : 0;
wire [49:0] run_rank = is_timed ? {`OF(feeder_fed), lapses, !hungry, hungry ? 32'b0 : `OF(patience)} : 0;
wire [105:0] rank = {
  -phase, has_key, has_job && !troubled, waiting, running, wiping,
  loader_rank, feeder_rank, run_rank, storing, storing ? 4'd4 - stored : 4'd0};
wire [1:0] halves_rank = {!`OF(loader_halves_high), feeds && !high};
