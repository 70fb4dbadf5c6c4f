import { computed, useComputed, useSignal } from '@preact/signals';
import { chartsFor, usualCharts, type Chart } from '../draw/charts';
import { Pen } from '../draw/pen';
import { Plot, type PlotData } from '../draw/plot';
import { clamp } from '../draw/vector';
import { language, t } from '../i18n';
import { seek } from '../state/playback';
import { futureHidden, horizon, runs, setup, shownTime, type Setup } from '../state/store';
import { inCentreFrame } from '../state/view';
import { useCanvas } from './canvas';

const charts = computed(() => (setup.value ? chartsFor(setup.value, inCentreFrame.value) : []));

/** These change less often than the runs do, and the curves with them. */
const firstSamples = computed(() => runs.value[0]?.samples);
const secondSamples = computed(() => runs.value[1]?.samples);

function dataOf(chart: Chart): PlotData {
  const shown = chart.across ? runs.value : runs.peek();
  void [firstSamples.value, secondSamples.value, language.value];
  const curves = shown.flatMap((run, index) =>
    chart.curves(run).map((curve) => (index === 0 ? curve : { ...curve, label: '', dash: [5, 5] })),
  );
  const end = chart.across ? Math.max(...curves.map(({ points }) => points.at(-1)?.[0] ?? 1)) : horizon.value || 1;
  return { curves, end, endUnit: chart.across ?? 's' };
}

const captionOf = ({ title, unit }: Chart) => `${title} (${unit})`;

function PlotCard({ number, usual }: { number: number; usual: string }) {
  const chosen = useSignal(usual);
  const chart = useComputed(() => charts.value.find(({ id }) => id === chosen.value) ?? charts.value[0]);
  const { ref, surface } = useCanvas(({ canvas, size, unit }) => {
    const now = chart.value?.across ? null : shownTime.value;
    plot.value?.paint(Pen.on(canvas, size, unit), now, !futureHidden.value);
  });
  const plot = useComputed(
    () => chart.value && surface.value && new Plot(dataOf(chart.value), surface.value.size, surface.value.unit),
  );
  const scrub = (event: PointerEvent) => {
    if (event.pointerType === 'touch' || event.buttons !== 1 || !plot.value || chart.value?.across) return;
    seek(clamp(plot.value.valueAt(event.offsetX), 0, horizon.value));
  };
  const caption = chart.value ? captionOf(chart.value) : '';
  return (
    <div class="plot card" data-caption={caption}>
      <select
        aria-label={t().plotChoice(number)}
        value={chart.value?.id}
        onChange={({ currentTarget }) => (chosen.value = currentTarget.value)}
      >
        {charts.value.map((choice) => (
          <option key={choice.id} value={choice.id}>
            {captionOf(choice)}
          </option>
        ))}
      </select>
      <div class="plot-area">
        <canvas ref={ref} role="img" aria-label={caption} onPointerDown={scrub} onPointerMove={scrub} />
      </div>
    </div>
  );
}

export function Plots({ setup }: { setup: Setup }) {
  const second = setup.descriptions[1];
  return (
    <section class="plots" aria-label={t().plots}>
      <div class="plot-row">
        {usualCharts(setup).map((id, index) => (
          <PlotCard key={`${setup.opening} ${id}`} number={index + 1} usual={id} />
        ))}
      </div>
      {second && <p class="note">{t().dashedRun(t().models[second.model])}</p>}
    </section>
  );
}
