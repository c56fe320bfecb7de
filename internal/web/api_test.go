package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func call(ctx context.Context, handler http.Handler, query string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequestWithContext(ctx, http.MethodGet, "/?"+query, nil))
	return response
}

func TestPanicIsAnError(t *testing.T) {
	a := newAPI(Subject{})
	handler := a.handler(func(q *request) (any, error) {
		return remember(&q.build.memo, "", func() (int, error) { panic("out of range") })
	})
	for range turnsPerEndpoint + 1 {
		if r := call(t.Context(), handler, ""); r.Code != http.StatusInternalServerError || !strings.Contains(r.Body.String(), "out of range") {
			t.Errorf("got %d: %s", r.Code, r.Body)
		}
	}
	a.finish()
}

func TestAbandonedRequestsAreNotWorkedOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var started atomic.Int32
		release := make(chan struct{})
		handler := newAPI(Subject{}).handler(func(*request) (any, error) {
			started.Add(1)
			return <-release, nil
		})
		ctx, abandon := context.WithCancel(t.Context())
		var requests sync.WaitGroup
		for range 20 {
			requests.Go(func() { call(ctx, handler, "") })
		}
		synctest.Wait()
		abandon()
		synctest.Wait()
		close(release)
		requests.Wait()
		if n := started.Load(); n != turnsPerEndpoint {
			t.Errorf("%d were worked on", n)
		}
	})
}

func TestMemoKeepsRecentSuccesses(t *testing.T) {
	m, computed := &memo{most: 2}, ""
	for _, key := range strings.Fields("a b a c a b ! !") {
		got, err := remember(m, key, func() (string, error) {
			if computed += key; key == "!" {
				return "", errors.New(key)
			}
			return key, nil
		})
		if got != key && fmt.Sprint(err) != key {
			t.Errorf("%s gave %q and %v", key, got, err)
		}
	}
	if computed != "abcb!!" {
		t.Errorf("it computed %s", computed)
	}
}
