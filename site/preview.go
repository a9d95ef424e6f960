package site

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/ctxcost/ctxcost/internal/parallel"
)

// Paths that only the preview has.
const (
	reloadPath  = "/preview/reload.js"
	versionPath = "/preview/version"
)

// Polling, not a held connection: browsers allow six of those, and readers open many tabs.
const reloadScript = `const shown = document.currentScript.dataset.version;
setInterval(async () => {
  const response = await fetch("` + versionPath + `").catch(() => null);
  if (response?.ok && (await response.text()) !== shown) location.reload();
}, 500);
`

// A Preview serves a site from memory, so no request can reach a file on disk.
// Open pages reload when the site is updated. Call Update before serving.
type Preview struct {
	site atomic.Pointer[map[string][]byte] // by URL path
}

// Update renders a new site. If that fails, the last one stays.
func (p *Preview) Update(ctx context.Context, files []File) error {
	version := strconv.FormatInt(time.Now().UnixNano(), 36)
	script := fmt.Appendf(nil, `<script src=%q data-version=%q></script></body>`, reloadPath, version)
	bodies := make([]bytes.Buffer, len(files))
	if err := parallel.For(ctx, parallel.Cores(), len(files), func(_, i int) error { return files[i].Render(&bodies[i]) }); err != nil {
		return err
	}
	site := map[string][]byte{reloadPath: []byte(reloadScript), versionPath: []byte(version)}
	for i, file := range files {
		body := bodies[i].Bytes()
		if path.Ext(file.Path) == ".html" {
			body = bytes.Replace(body, []byte("</body>"), script, 1)
		}
		site["/"+file.Path] = body
	}
	p.site.Store(&site)
	return nil
}

func (p *Preview) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Another site could point its own name at loopback, and so read the report.
	if host := (&url.URL{Host: r.Host}).Hostname(); host != "localhost" && !net.ParseIP(host).IsLoopback() {
		http.Error(w, "the preview answers only to localhost", http.StatusForbidden)
		return
	}
	site, name := *p.site.Load(), r.URL.Path
	if strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	switch body, found := site[name]; {
	case found:
		w.Header().Set("Cache-Control", "no-store")
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(body))
	case site[name+"/index.html"] != nil:
		http.Redirect(w, r, name+"/", http.StatusFound)
	default:
		http.NotFound(w, r)
	}
}
