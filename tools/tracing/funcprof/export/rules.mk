# SPDX-License-Identifier: GPL-2.0
# Each page's style and script, as lists of characters for export/assets.c.

$(GEN)/svg-style.inc: $(addprefix export/web/,flame.css)
$(GEN)/svg-script.inc: $(addprefix export/web/,common.js address.js search.js flame.js svg.js)
$(GEN)/html-style.inc: $(addprefix export/web/,flame.css report.css)
$(GEN)/html-script.inc: $(addprefix export/web/,common.js address.js search.js flame.js \
	histogram.js row.js table.js function.js time.js report.js)

WEB_ASSETS := $(addprefix $(GEN)/,svg-style.inc svg-script.inc html-style.inc html-script.inc)
GENERATED += $(WEB_ASSETS)

$(WEB_ASSETS):
	$(call say,EMBED,$(@F))
	@mkdir -p $(@D)
	$(Q)od -An -v -to1 $^ | sed "s/ \([0-7][0-7]*\)/'\\\\\1',/g" >$@
