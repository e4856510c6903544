title: A scheduler
run:
  port: scheduler
  module: [scheduler.ts, scheduler.py]
  profile: fifo
solution: solution
requires:
  - name: 'Stage 1: Launch into free slots'
    clauses: [SCHED-1, SCHED-2, SCHED-3, SCHED-4, SCHED-5]
  - name: 'Stage 2: Let every job finish'
    clauses: [SCHED-6, SCHED-7, SCHED-8, SCHED-9, SCHED-10, SCHED-11, SCHED-12, SCHED-13, SCHED-14]
    mayBeSkipped: [SCHED-11, SCHED-12, SCHED-14]
  - name: 'Stage 3: The order of jobs'
    clauses: [FIFO-1, FIFO-2, FIFO-3, FIFO-4]
  - name: 'Stage 4: Spread the load'
    clauses: [FIFO-5, FIFO-6, FIFO-7, FIFO-8, FIFO-9, FIFO-10]
  - name: 'Stage 5: Long runs and a cluster'
    clauses:
      [
        SCHED-15,
        SCHED-16,
        SCHED-17,
        SCHED-18,
        SCHED-19,
        SCHED-20,
        SCHED-21,
        SCHED-22,
        CLUSTER-3,
        CLUSTER-8,
      ]
    mayBeSkipped: [SCHED-15, SCHED-16, SCHED-22]
