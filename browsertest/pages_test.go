package browsertest

import (
	"os"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ctxcost/ctxcost/templates"
)

// kindsOfPage has one page of each kind. The calculator has a pinned view and a wrong field.
var kindsOfPage = []string{
	"index.html", "partitions/all.html", calculator + "#queries_per_day=x&turns=3&pin=hours_per_day%3D8", "lists/tags-1.html",
	"savings.html", "checks/audit.html", "prices.html", "guide/method.html", "pages/" + templates.Slug("Team notes") + ".html",
}

const unfold = `document.querySelectorAll("details").forEach(fold => fold.open = true), true`

func TestAccessible(test *testing.T) {
	_, files := built(test)
	axe, err := os.ReadFile("../node_modules/axe-core/axe.min.js")
	if err != nil {
		missing(test, "axe-core: run npm ci")
	}
	base := serve(test, bare("/", files)) + "/"
	for scheme, width := range map[string]int64{"light": 1280, "dark": 360} {
		test.Run(scheme, func(test *testing.T) {
			test.Parallel()
			t := newTab(test)
			t.theme(scheme)
			t.resize(width, 900)
			for _, page := range kindsOfPage {
				t.open(base + page)
				evaluate[bool](t, "%s\n;"+unfold, axe)
				assert.Empty(t, evaluate[[]string](t, `axe.run({preload: false, resultTypes: ["violations"], rules: {"target-size": {enabled: true}}}).then(r =>
					r.violations.map(v => v.id + ": " + v.nodes.slice(0, 3).map(n => n.target + " " + n.failureSummary)))`), page)
			}
			t.requireClean(base)
		})
	}
}

func TestNothingScrollsSidewaysOnAPhone(test *testing.T) {
	_, files := built(test)
	t, base := newTab(test), serve(test, bare("/", files))+"/"
	t.resize(360, 740)
	for _, page := range kindsOfPage {
		t.open(base + page)
		evaluate[bool](t, unfold)
		assert.Zero(t, evaluate[int](t, `document.documentElement.scrollWidth - document.documentElement.clientWidth`), page)
	}
}

func TestTablesSwitchSortAndFilterByKeyboard(test *testing.T) {
	_, files := built(test)
	t := newTab(test)
	t.open(serve(t, bare("/", files)) + "/index.html")
	tokens := func() []float64 {
		return evaluate[[]float64](t, `[...document.querySelectorAll("#folders td:nth-child(4)")].map(cell => Number(cell.dataset.n))`)
	}
	require.False(t, slices.IsSorted(tokens()))
	t.do(chromedp.Focus(chromedp.CSS("#folders th:nth-child(4) button")), chromedp.KeyEvent(kb.Enter+kb.Enter))
	assert.True(t, slices.IsSorted(tokens()))
	assert.Equal(t, "Tokens", t.text(`[aria-sort="ascending"]`))

	t.do(chromedp.Focus(chromedp.CSS(`[name="kind"]`)), chromedp.KeyEvent(kb.ArrowRight+kb.Tab+"_INTERN"))
	assert.Equal(t, 1, t.visible(".listing tbody tr"))
	assert.Contains(t, t.text("#tags tbody tr:not([hidden]) th"), "#_internal")
}

func TestTabReachesEveryControlOfTheCalculator(test *testing.T) {
	t, _, _ := openCalculator(test, "")
	const controls = `[...document.querySelectorAll("a, button, input, select, summary, [tabindex]")].filter(e => e.checkVisibility())`
	count := evaluate[int](t, `window.reached = new Set(), addEventListener("focusin", e => reached.add(e.target)), %s.length`, controls)
	require.Greater(t, count, 40)
	for range count + 1 {
		t.do(chromedp.KeyEvent(kb.Tab))
	}
	assert.Empty(t, evaluate[[]string](t, `%s.filter(e => !reached.has(e)).map(e => e.outerHTML)`, controls))
}
