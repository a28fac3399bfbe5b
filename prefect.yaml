# Deployments for a work pool. See docs/operations.md, "Work pools".
name: nutsbolts

# Nothing is pulled: a worker runs the nutsbolts that is installed beside it.
pull: []

definitions:
  pool: &pool
    name: nutsbolts
  places: &places
    data: "{{ $NUTSBOLTS_DATA }}"
    workspace: "{{ $NUTSBOLTS_WORKSPACE }}"
    pipeline: null # Physics. For your own: /path/to/mine.py:pipeline

deployments:
  - name: pool
    entrypoint: nutsbolts.flows.scheduled.learn
    work_pool: *pool
    parameters: *places
    schedules:
      - cron: "0 2 * * *"
        timezone: UTC

  - name: pool
    entrypoint: nutsbolts.flows.scheduled.predict
    work_pool: *pool
    parameters: *places

  - name: pool
    entrypoint: nutsbolts.flows.scheduled.ablate
    work_pool: *pool
    parameters: *places
