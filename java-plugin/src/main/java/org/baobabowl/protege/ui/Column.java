package org.baobabowl.protege.ui;

import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** A column of a {@link Table} of R. */
public final class Column<R> {
    final String title;
    final Function<R, Cell> cell;
    /** As wide as the column must be; null lets it take what is left. */
    String sample;

    int extraWidth;
    /** Its share of the width that is left. */
    int weight = 1;

    Consumer<R> click;
    Function<R, String> editable;
    BiConsumer<R, String> edit;

    public Column(String title, Function<R, Cell> cell) {
        this.title = title;
        this.cell = cell;
    }

    /** The widest texts beside a bar. */
    public static final String POINT = ">0.999", INTERVAL = "<0.001 – >0.999";

    public static final String UNFINISHED = "≈ 0.00 – 0.00 ± 0.00";

    public static <R> Column<R> bars(String title, Function<R, Bar> bar, String widest) {
        Column<R> column = new Column<R>(title, bar.andThen(Cell::bar)).fitting(widest);
        column.extraWidth = Bar.WIDTH + Widgets.GAP;
        return column;
    }

    public static <R> Column<R> links(String title, String text, Consumer<R> click) {
        return new Column<R>(title, row -> Cell.link(text)).fitting(text).clicked(click);
    }

    public Column<R> wide() {
        weight = 3;
        return this;
    }

    public Column<R> clicked(Consumer<R> action) {
        click = action;
        return this;
    }

    public Column<R> fitting(String widestText) {
        sample = widestText;
        return this;
    }

    public Column<R> edited(Function<R, String> initialText, BiConsumer<R, String> typed) {
        editable = initialText;
        edit = typed;
        return this;
    }
}
