package models

import (
	"context"
	"io"
	"os"

	"github.com/orrery/orrery/internal/models/asset"
)

const (
	echartsVersion = "5.6.0"
	echartsSHA256  = "bf4a223524e40b77c304bec67e1222cf551f14880cf42c69dc046558e11c07b1"
	echartsRelease = "https://raw.githubusercontent.com/apache/echarts/" + echartsVersion + "/dist/echarts.min.js"
)

func echartsAsset() asset.Asset {
	return asset.Asset{
		Name:    "ECharts " + echartsVersion,
		File:    "echarts-" + echartsVersion + "/echarts.min.js",
		Setting: "ORRERY_ECHARTS",
		AnyCopy: true,
		Sources: []asset.Source{
			asset.Npm("echarts@"+echartsVersion, "package/dist/echarts.min.js", echartsSHA256),
			asset.URL(echartsRelease, "", echartsSHA256),
		},
		HowTo: "Download " + echartsRelease + "\non any machine, and set ORRERY_ECHARTS to the file.",
	}
}

// ECharts returns echarts.min.js with its licence header, for a report to
// inline. The first use fetches it, showing progress on log, which may be nil.
func ECharts(ctx context.Context, log io.Writer) ([]byte, error) {
	found, err := echartsAsset().Get(ctx, log)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(found.Path)
}
