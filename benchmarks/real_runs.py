"""Writing many briefs on a real model, so that the same command goes on where it stopped."""

import asyncio

import redraft

MODEL = "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"
AT_ONCE = 4


def written(briefs, model, **limits):
    """The result of each brief, by its run's id. Set REDRAFT_HOME to an empty folder at first."""

    async def write_all():
        known, slots = {run.run_id for run in redraft.list_runs(10_000)}, asyncio.Semaphore(AT_ONCE)

        async def write(run_id, brief):
            async with slots:
                try:
                    if run_id in known:
                        return await asyncio.to_thread(redraft.resume, run_id, **limits)
                    return await redraft.awrite(brief, model=model, seed=1, run_id=run_id, **limits)
                except redraft.RedraftError as error:
                    print(f"{run_id}: {error}", flush=True)
                    return error.result

        return await asyncio.gather(*(write(*named) for named in briefs.items()))

    return dict(zip(briefs, asyncio.run(write_all()), strict=True))
