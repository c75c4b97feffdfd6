// The dispatcher, the reporter and the queue's mode, and the argument that the whole cannot hang.

localparam EMPTY = 0, FETCHING = 1, HOLDING = 2;
wire [1:0] dispatcher = manager_dispatcher_phase;
wire [15:0] untaken = queue_submitted - manager_dispatcher_count;
wire [15:0] uncollected = manager_reporter_count - queue_collected;
wire [1023:0] words = manager_dispatcher_words;
wire [1:0] reports = {worker1.reports, worker0.reports};

`CLAIM(lemma_jobs_mode, 1, queue_mode <= LEAVING && dispatcher <= HOLDING)
`CLAIM(lemma_jobs_dispatcher, dispatcher != EMPTY, serving || queue_mode == STOPPING)
`CLAIM(lemma_jobs_descriptor, read_left[0] != 0, dispatcher == FETCHING)
`CLAIM(lemma_jobs_fetching, dispatcher == FETCHING, untaken != 0)
`CLAIM(lemma_jobs_sound, dispatcher == HOLDING && !manager_dispatcher_trouble[4],
  words[176+:11] != 0
  && words[816+:12] <= 2048 && words[880+:12] <= 2048 && words[944+:12] <= 2048 && words[1008+:12] <= 2048)
`CLAIM(lemma_jobs_reporter, manager_reporter_writing, reports[manager_reporter_turn])
`CLAIM(lemma_jobs_completion, 1, 11'(unanswered[0]) + bursts_to_come[0] <= (manager_reporter_writing ? 2 : 0))

`GHOST(81, window_before, {queue_baseHigh, queue_baseLow, queue_words})
`GHOST(1, was_active, active)
`CLAIM(window_is_locked, was_active, window_before == {queue_baseHigh, queue_baseLow, queue_words})
`CLAIM(order_only_reports_are_written_to_the_ring, aw.valid && aw.id == 0, reports[manager_reporter_turn])
`GHOST(16, completed_before, manager_reporter_count)
`GHOST(1, was_serving, serving)
`CLAIM(order_count_follows_answer, was_serving && completed_before != manager_reporter_count, is_settled[0])

// Every job that was taken is in one place, or counted as complete.
`CLAIM(lemma_jobs_no_job_is_lost, serving, 16'(manager_dispatcher_count - manager_reporter_count)
  == 2'(dispatcher == HOLDING) + worker0.has_job + worker1.has_job)

// The rank is a number that says how much is left to do. A part may rise only as one before it falls.
wire [17:0] dispatcher_rank = serving
  ? {untaken, dispatcher == HOLDING, dispatcher == EMPTY} : {16'b0, dispatcher == FETCHING, dispatcher == HOLDING};
wire [1:0] reporter_rank = {!manager_reporter_writing, reports != 0 && !reports[manager_reporter_turn]};
wire [487:0] rank = {
  -queue_mode, dispatcher_rank, worker0.rank, worker1.rank, reporter_rank,
  read_left, worker0.halves_rank, worker1.halves_rank, reads_rank, writes_rank, uncollected};

wire is_finished = serving && manager_reporter_count == queue_submitted && dispatcher == EMPTY && untaken == 0;
wire awaits_cores = worker0.wiping || worker1.wiping;
wire awaits_driver = worker0.awaits_feed || worker1.awaits_feed || (serving && reports != 0 && uncollected != 0);
wire is_given_work = serving && (queue_feed[32] || (queue_submitted$EN && queue_submitted$D_IN != queue_submitted));
wire wipe_ends = (worker0.wiping && worker0.ends) || (worker1.wiping && worker1.ends);

`GHOST(488, rank_before, rank)
`GHOST(1, may_not_rise, active && !is_given_work)
`GHOST(1, was_answered, reads_move || writes_move || wipe_ends)
`GHOST(1, had_no_excuse,
  !(is_finished || awaits_reads || awaits_writes || awaits_cores || awaits_driver || queue_forgetKeys))
`CLAIM(progress_is_never_undone, may_not_rise, rank <= rank_before)
`CLAIM(progress_follows_every_answer, may_not_rise && was_answered, rank != rank_before)
`CLAIM(progress_waits_only_for_others, may_not_rise && had_no_excuse, rank != rank_before)

// FORGET_KEYS holds the workers up for its one cycle.
`CLAIM(lemma_jobs_forgetting, queue_forgetKeys, slave_b_full)
`GHOST(1, was_forgetting, queue_forgetKeys)
`CLAIM(progress_resumes_after_forgetting, was_forgetting, !queue_forgetKeys)

`GHOST(1, had_to_interrupt, awaits_driver && queue_setup[0])
`CLAIM(progress_asks_the_driver, had_to_interrupt, irq)
